#include "keys/language/functions/table.h"

#include <string.h>

#include "keys/language/functions/arithmetic.h"
#include "keys/language/functions/convert.h"
#include "keys/language/functions/hashes.h"
#include "keys/language/functions/ids.h"
#include "keys/language/functions/java_string.h"
#include "keys/language/functions/sorting.h"
#include "keys/language/functions/text.h"
#include "keys/language/functions/varints.h"

static const Function *const GROUPS[] = {ARITHMETIC_FUNCTIONS,  CONVERT_FUNCTIONS, TEXT_FUNCTIONS,
                                         HASH_FUNCTIONS,        SORTING_FUNCTIONS, ID_FUNCTIONS,
                                         JAVA_STRING_FUNCTIONS, VARINT_FUNCTIONS};

const Function *function_named(const char *name)
{
    for (gsize i = 0; i < G_N_ELEMENTS(GROUPS); i++)
        for (const Function *function = GROUPS[i]; function->name; function++)
            if (strcmp(function->name, name) == 0)
                return function;
    return NULL;
}

const Function *function_operator_at(const char *text)
{
    for (const Function *function = ARITHMETIC_FUNCTIONS; function->name; function++)
        if (function->precedence && g_str_has_prefix(text, function->name))
            return function;
    return NULL;
}

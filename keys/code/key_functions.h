/* The functions of the code that give the row key and the split keys. */
#pragma once

#include "keys/code/program.h"

void key_functions_write_key(Program *program);
/* `keys` is the array of Bytes that rowscope gives. */
void key_functions_write_splits(Program *program, const GArray *keys);

/* The archive's launcher puts the variables that the bundled libraries need before the user's own,
 * where getenv finds them first. This entry stands between the two lists. */
#pragma once

#define USER_ENVIRONMENT_FOLLOWS "ROWSCOPE_ARCHIVE=1"

/* The tables of a recording. docs/file-formats.md describes them. Later versions of rowscope
 * must go on reading them. */
#pragma once

#include "offline/recording/database.h"

enum {
    RECORDING_APPLICATION_ID = 0x52575343, /* RWSC */
    RECORDING_VERSION = 1,
    RECORDING_MAX_SLOTS = 1 << 20,
};

void tables_create(Database *database);
/* Fails if a later version of rowscope made them. */
void tables_check_version(Database *database);
/* Adds what the first release did not have. That release can still read and write the result. */
void tables_upgrade(Database *database);

/* The commands, each defined in the file of its name. */
#ifndef TW_CLI_COMMANDS_H
#define TW_CLI_COMMANDS_H

#include "tool.h"

extern const command check_command;

#endif

#include "binding/driver.h"

const ef_exports ef_command_exports = {0};

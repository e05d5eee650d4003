#include "binding/driver.h"

const ef_exports ef_battle_exports = {0};

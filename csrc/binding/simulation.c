#include "binding/driver.h"

const ef_exports ef_simulation_exports = {0};

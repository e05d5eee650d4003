#include "binding/driver.h"

const ef_exports ef_formation_exports = {0};

#include "binding/driver.h"

const ef_exports ef_dogfight_exports = {0};

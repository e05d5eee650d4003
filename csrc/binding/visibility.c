#include "binding/driver.h"

const ef_exports ef_visibility_exports = {0};

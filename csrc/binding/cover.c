#include "binding/driver.h"

const ef_exports ef_cover_exports = {0};

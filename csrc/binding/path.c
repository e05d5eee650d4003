#include "binding/driver.h"

const ef_exports ef_path_exports = {0};

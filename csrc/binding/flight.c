#include "binding/driver.h"

const ef_exports ef_flight_exports = {0};

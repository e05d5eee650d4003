#pragma once

#include "geometry/world.h"

// Prints a line for each family of kernels: its name, and a hash of its results on seeded input.
// The world should cover the square from 0 to 1000.
void print_kernel_hashes(const ef_world *world);

// Shadow casting on a tile map: the faces that an eye sees, found without touching a hidden tile.
#pragma once

#include "visibility/shadow_map.h"

typedef EF_LIST(ef_edge) ef_edge_list;

// Appends the visible parts of faces, relative to the eye and in order of direction from -x. Some
// may be out of view. The eye must be clear of every tile. Returns false if memory runs out.
bool ef_sweep_tiles(const ef_raster rasters[4], const ef_view *view, ef_edge_list *faces);

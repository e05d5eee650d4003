#include "geometry/lookout.h"

void ef_open_window(ef_lookout *lookout, ef_window window) {
    size_t capacity = lookout->mesh->vertices.count;
    size_t place = lookout->first + lookout->count;
    lookout->windows[place < capacity ? place : place - capacity] = window;
    lookout->count += !ef_is_wall(lookout->mesh, window.edge);
}

// Follows a window until a wall ends it or a vertex splits it. Returns the triangles crossed.
static size_t follow(ef_lookout *lookout, ef_window window) {
    const ef_mesh *mesh = lookout->mesh;
    size_t crossed = 0;
    do {
        crossed++;
        uint32_t right_exit = ef_next_edge(mesh, window.edge ^ 1);
        uint32_t left_exit = ef_next_edge(mesh, right_exit);
        uint32_t apex = ef_origin(mesh, left_exit);
        ef_vec2 offset = ef_sub(ef_vertex_point(mesh, apex), lookout->eye);
        double room_right = ef_turn(window.wedge.right, offset);
        double room_left = ef_turn(offset, window.wedge.left);
        if (ef_min(room_right, room_left) >= 0) {
            lookout->see(lookout, apex, offset);
            if (room_right > 0 && room_left > 0) {
                ef_open_window(lookout, (ef_window){{window.wedge.right, offset}, right_exit});
                ef_open_window(lookout, (ef_window){{offset, window.wedge.left}, left_exit});
                break;
            }
        }
        window.edge = room_right > 0 ? right_exit : left_exit;
    } while (!ef_is_wall(mesh, window.edge));
    return crossed;
}

bool ef_look_out(ef_lookout *lookout, size_t budget) {
    for (size_t crossed = 0; lookout->count > 0 && crossed < budget;) {
        ef_window window = lookout->windows[lookout->first];
        lookout->first =
            lookout->first + 1 < lookout->mesh->vertices.count ? lookout->first + 1 : 0;
        lookout->count--;
        crossed += follow(lookout, window);
    }
    bool saw_all = lookout->count == 0;
    lookout->first = lookout->count = 0;
    return saw_all;
}

-- Fights the skirmish of fight.c from LuaJIT, whose only binding is the header itself.
-- Its arguments are the header and the shared library.
local ffi = require("ffi")

local header = assert(io.open(arg[1])):read("*a")
ffi.cdef((header:gsub("#ifdef __cplusplus.-#endif", ""):gsub("\n#[^\n]*", ""):gsub("ENF_API", "")))
local enf = ffi.load(arg[2])

local function check(status)
    assert(status == enf.ENF_OK, ffi.string(enf.enf_last_error()))
end

local corners = ffi.new("enf_vec2[3]", {{900, 600}, {1200, 650}, {1000, 850}})
local obstacles = ffi.new("enf_obstacle[2]", {
    {shape = enf.ENF_BOX, blocks = enf.ENF_BLOCKS_ALL, center = {1000, 300}, size = {200, 120}, angle = 0.4},
    {shape = enf.ENF_POLYGON, blocks = enf.ENF_BLOCKS_ALL, vertices = corners, vertex_count = 3},
})
local bounds = ffi.new("enf_bounds", {{0, 0}, {2000, 1000}})
local world = ffi.new("enf_world *[1]")
check(enf.enf_world_create(obstacles, 2, ffi.sizeof("enf_obstacle"), bounds, world))

local ace, platoons = ffi.new("enf_skill"), ffi.new("enf_platoon[2]")
check(enf.enf_named_skill("ace", ace, ffi.sizeof(ace)))
check(enf.enf_default_platoon(platoons[0], ffi.sizeof("enf_platoon")))
platoons[1] = platoons[0]
local blue, red = platoons[0], platoons[1]
blue.team, blue.position, blue.objective = "blue", {300, 500}, red.position
red.team, red.position, red.heading, red.skill = "red", {1700, 500}, 3, ace

local battle, hash = ffi.new("enf_fight *[1]"), ffi.new("uint64_t[1]")
check(enf.enf_battle_create(world[0], platoons, 2, ffi.sizeof("enf_platoon"), nil, 7, battle))
check(enf.enf_battle_step(battle[0], nil, 0, 0, 1e6))
check(enf.enf_fight_hash(battle[0], hash))
print((tostring(hash[0]):gsub("ULL", "")))
enf.enf_fight_destroy(battle[0])
enf.enf_world_destroy(world[0])

-- Turns the world of a saved fight into static Box2D fixtures.
local ffi = require("ffi")
local enf = require("enfilade")

local physics = love.physics

-- Box2D refuses an edge that is shorter than 5 mm.
local function are_apart(a, b)
    return (a.x - b.x) ^ 2 + (a.y - b.y) ^ 2 > (0.01 * physics.getMeter()) ^ 2
end

local function polygon_rings(obstacle)
    local rings, first = {}, 0
    for ring = 0, math.max(obstacle.ring_count, 1) - 1 do
        local size = obstacle.ring_count > 0 and tonumber(obstacle.ring_sizes[ring]) or obstacle.vertex_count
        local start = obstacle.vertices[first]
        local points, last = {start.x, start.y}, start
        for i = first + 1, first + size - 1 do
            local vertex = obstacle.vertices[i]
            if are_apart(vertex, last) and are_apart(vertex, start) then
                table.insert(points, vertex.x)
                table.insert(points, vertex.y)
                last = vertex
            end
        end
        if #points >= 6 then
            table.insert(rings, physics.newChainShape(true, points))
        end
        first = first + size
    end
    return rings
end

local function wall_shapes(a, b, thickness)
    if thickness == 0 then
        return {physics.newEdgeShape(a.x, a.y, b.x, b.y)}
    end
    local dx, dy = b.x - a.x, b.y - a.y
    local length = math.sqrt(dx * dx + dy * dy)
    return {
        physics.newCircleShape(a.x, a.y, thickness / 2),
        physics.newCircleShape(b.x, b.y, thickness / 2),
        physics.newRectangleShape(a.x + dx / 2, a.y + dy / 2, length, thickness, math.atan2(dy, dx)),
    }
end

local function shapes_of(obstacle)
    local at, size = obstacle.center, obstacle.size
    if obstacle.shape == enf.BOX then
        return {physics.newRectangleShape(at.x, at.y, size.x, size.y, obstacle.angle)}
    elseif obstacle.shape == enf.CIRCLE then
        return {physics.newCircleShape(at.x, at.y, obstacle.radius)}
    elseif obstacle.shape == enf.WALL then
        return wall_shapes(obstacle.start, obstacle["end"], obstacle.thickness)
    end
    return polygon_rings(obstacle)
end

-- Returns one body. Each fixture's user data says what it blocks, and terrain's has its speed.
return function(space, world)
    local ground = physics.newBody(space)
    local function add(shape, blocks, speed)
        local fixture = physics.newFixture(ground, shape)
        fixture:setSensor(bit.band(blocks, enf.BLOCKS_MOVEMENT) == 0)
        fixture:setUserData({blocks = blocks, speed = speed, stops_shells = bit.band(blocks, enf.BLOCKS_SHOTS) ~= 0})
    end

    local obstacles, count = enf.list("obstacle", enf.world_obstacles, world)
    for i = 0, count - 1 do
        local blocks = bit.band(obstacles[i].blocks, enf.BLOCKS_ALL)
        for _, shape in ipairs(blocks ~= 0 and shapes_of(obstacles[i]) or {}) do
            add(shape, blocks)
        end
    end

    -- Terrain is here only to be drawn. enf.move_tank slows the tanks.
    local length, stride = ffi.new("size_t[1]"), ffi.sizeof("enf_obstacle")
    enf.world_terrain(world, nil, 0, stride, nil, length)
    local regions, speeds = ffi.new("enf_obstacle[?]", length[0]), ffi.new("double[?]", length[0])
    enf.world_terrain(world, regions, length[0], stride, speeds, length)
    for i = 0, tonumber(length[0]) - 1 do
        for _, shape in ipairs(shapes_of(regions[i])) do
            add(shape, 0, speeds[i])
        end
    end

    local bounds = ffi.new("enf_bounds")
    enf.world_bounds(world, bounds)
    local low, high = bounds.low, bounds.high
    if high.x < math.huge then
        local fence = {low.x, low.y, high.x, low.y, high.x, high.y, low.x, high.y}
        add(physics.newChainShape(true, fence), enf.BLOCKS_MOVEMENT)
    end
    return ground
end

-- The game, with no window. Box2D moves and collides the hulls, and finds what a shell meets.
-- enfilade drives the tanks, and says how hard they pull and what a shell does.
local ffi = require("ffi")
local enf = require("enfilade")
local build_level = require("level")

local MOST_TANKS, MOST_SHELLS = 256, 1024
local UNIT, CONTROLS, SHELL = ffi.sizeof("enf_unit"), ffi.sizeof("enf_controls"), ffi.sizeof("enf_shell")
local NAN = 0 / 0

local Game = {}
Game.__index = Game

-- `saved` holds the bytes of a battle or a brain that Python saved.
function Game.new(saved, seed)
    local game = setmetatable({time = 0, tanks = {}, shells = {}, strikes = {}}, Game)
    game.brain = enf.make("fight", enf.brain_load, saved, #saved)
    if seed then
        enf.fight_seed(game.brain, seed)
    end
    game.world = enf.make("world", enf.fight_world, game.brain)

    -- Box2D works best on bodies of a few metres, whatever the level's unit is.
    love.physics.setMeter(math.max(enf.settings("tank", game.brain, 0).length / 4, 1))
    game.space = love.physics.newWorld(0, 0)
    game.ground = build_level(game.space, game.world)

    game.units = ffi.new("enf_unit[?]", MOST_TANKS)
    game.controls = ffi.new("enf_controls[?]", MOST_TANKS)
    game.seen_shells = ffi.new("enf_shell[?]", MOST_SHELLS)
    game.frame = ffi.new("enf_frame")
    enf.default_frame(game.frame, ffi.sizeof(game.frame))
    game.frame.has = enf.HAS_TURRET_HEADING + enf.HAS_VELOCITY + enf.HAS_HEALTH + enf.HAS_FIRED + enf.HAS_HIT_FROM
    game.frame.units, game.frame.unit_stride = game.units, UNIT
    game.frame.shells, game.frame.shell_stride = game.seen_shells, SHELL
    game:spawn()
    return game
end

local function wreck(tank)
    tank.body:setType("static")
    tank.fixture:setSensor(true) -- A wreck stops shells, and not tanks.
end

-- Gives a body to each tank that has none yet. The brain says where it starts.
function Game:spawn()
    local units, count = enf.list("unit", enf.fight_units, self.brain)
    local crews = enf.list("crew", enf.fight_crews, self.brain)
    assert(count <= MOST_TANKS, "this game has room for " .. MOST_TANKS .. " tanks")
    self.frame.unit_count, self.spawned = count, self.spawned or {}
    for i = 0, count - 1 do
        if not self.spawned[i] then
            self.units[i] = units[i]
            local unit, design = self.units[i], enf.settings("tank", self.brain, i)
            if unit.position.x == unit.position.x then -- A removed tank is at NaN.
                local tank = {index = i, unit = unit, design = design, team = crews[i].team, loaded_at = 0}
                tank.start = ffi.new("enf_unit", unit)
                tank.body = love.physics.newBody(self.space, unit.position.x, unit.position.y, "dynamic")
                tank.body:setAngle(unit.heading)
                tank.fixture = love.physics.newFixture(tank.body, love.physics.newRectangleShape(design.length, design.width))
                tank.fixture:setUserData(tank)
                if unit.health <= 0 then
                    wreck(tank)
                end
                table.insert(self.tanks, tank)
                self.spawned[i] = true
            end
        end
    end
end

-- Sends in two more tanks like this one, from where it started, with all that was tuned in Python.
function Game:reinforce(like, objective)
    local platoon, team = ffi.new("enf_platoon"), ffi.new("const char *[1]")
    enf.default_platoon(platoon, ffi.sizeof(platoon))
    enf.fight_team_name(self.brain, like.team, team)
    platoon.team, platoon.count, platoon.objective = team[0], 2, objective
    platoon.position, platoon.heading = like.start.position, like.start.heading
    local settings = {} -- This keeps them from the collector until the call.
    for _, kind in ipairs({"tank", "skill", "tactics", "doctrine"}) do
        settings[kind] = enf.settings(kind, self.brain, like.index)
        platoon[kind] = settings[kind]
    end
    enf.fight_add_platoon(self.brain, platoon, ffi.new("int32_t[?]", platoon.count))
    self:spawn()
end

function Game:fire(tank, heading, is_high)
    local design, at = tank.design, tank.unit.position
    tank.unit.fired, tank.loaded_at = 1, self.time + design.reload_time
    table.insert(self.shells, {
        x = at.x, y = at.y, dx = math.cos(heading), dy = math.sin(heading),
        shooter = tank, is_high = is_high, range_left = design.gun_range,
    })
end

local moved = ffi.new("enf_unit")

-- enfilade says how the tank would move in the open, and Box2D carries out what it can of that.
function Game:drive(tank, controls, dt)
    local unit = tank.unit
    enf.move_tank(self.world, 1, unit, UNIT, controls, CONTROLS, dt, tank.design, moved)
    local turn = (moved.heading - unit.heading + math.pi) % (2 * math.pi) - math.pi
    tank.body:setLinearVelocity(moved.velocity.x, moved.velocity.y)
    tank.body:setAngularVelocity(turn / dt)
    unit.turret_heading = moved.turret_heading
    if controls.fire ~= 0 and unit.manual == 0 then
        self:fire(tank, controls.turret_heading, controls.aim_high) -- A crew counts its own reload.
    elseif controls.fire ~= 0 and self.time >= tank.loaded_at then
        self:fire(tank, unit.turret_heading, controls.aim_high)
    end
end

-- A wreck does not shield a tank that has driven on top of it.
function Game:stops_shells(thing)
    if not thing.unit or thing.unit.health > 0 then
        return thing.unit ~= nil or thing.stops_shells
    end
    for _, tank in ipairs(self.tanks) do
        if tank.unit.health > 0 and thing.fixture:testPoint(tank.body:getPosition()) then
            return false
        end
    end
    return true
end

local from, to, heading = ffi.new("enf_vec2"), ffi.new("enf_vec2"), ffi.new("double[1]")
local strike = ffi.new("enf_strike")

-- Returns whether the shell's line meets the hull.
function Game:strike(shell, tank)
    local unit, reach = tank.unit, tank.design.length + tank.design.width
    to.x, to.y, heading[0] = to.x + shell.dx * reach, to.y + shell.dy * reach, unit.heading
    enf.shell_strike(self.world, 1, from, to, unit.position, heading, shell.is_high,
        shell.shooter.design, tank.design, strike, ffi.sizeof(strike))
    if strike.kind == enf.STRIKE_MISS then
        return false
    end
    unit.health, unit.hit_from = unit.health - strike.damage, math.atan2(-shell.dy, -shell.dx)
    if unit.health <= 0 then
        wreck(tank)
    end
    table.insert(self.strikes, {x = strike.point.x, y = strike.point.y, kind = strike.kind, time = self.time})
    return true
end

-- Returns whether the shell flies on.
function Game:fly(shell, dt)
    local stride = math.min(shell.shooter.design.shell_speed * dt, shell.range_left)
    if stride <= 0 then
        return false
    end
    -- A ray that starts inside a fixture misses it, and a hull may have just moved onto the shell.
    -- So the ray starts a little behind.
    local tail = shell.shooter.design.shell_speed * dt / 2
    from.x, from.y = shell.x - shell.dx * tail, shell.y - shell.dy * tail
    to.x, to.y = shell.x + shell.dx * stride, shell.y + shell.dy * stride
    shell.x, shell.y, shell.range_left = to.x, to.y, shell.range_left - stride
    local first
    self.space:rayCast(from.x, from.y, to.x, to.y, function(fixture, _, _, _, _, fraction)
        local thing = fixture:getUserData()
        if thing == shell.shooter or not self:stops_shells(thing) then
            return -1
        end
        first = thing
        return fraction
    end)
    if first and first.unit and first.unit.health > 0 then
        return not self:strike(shell, first)
    end
    return not first
end

function Game:fly_shells(dt)
    for i = #self.shells, 1, -1 do
        if not self:fly(self.shells[i], dt) then
            table.remove(self.shells, i)
        end
    end
    self.frame.shell_count = math.min(#self.shells, MOST_SHELLS)
    for i = 1, self.frame.shell_count do
        local shell, seen = self.shells[i], self.seen_shells[i - 1]
        local speed = shell.shooter.design.shell_speed
        seen.position.x, seen.position.y, seen.shooter = shell.x, shell.y, shell.shooter.index
        seen.velocity.x, seen.velocity.y = shell.dx * speed, shell.dy * speed
    end
end

-- `steer_player(controls)` writes the controls of each tank whose unit is marked `manual`.
function Game:update(dt, steer_player)
    self.time, self.frame.dt = self.time + dt, dt
    enf.brain_think(self.brain, self.frame, self.controls, CONTROLS)
    enf.fight_forget_events(self.brain, self.time - 1)

    for _, tank in ipairs(self.tanks) do
        local unit, controls = tank.unit, self.controls[tank.index]
        unit.fired, unit.hit_from = 0, NAN
        if unit.health > 0 then
            if unit.manual ~= 0 then
                steer_player(controls)
            end
            self:drive(tank, controls, dt)
        end
    end

    self.space:update(dt)
    for _, tank in ipairs(self.tanks) do
        local unit, body = tank.unit, tank.body
        unit.position.x, unit.position.y = body:getPosition()
        unit.velocity.x, unit.velocity.y = body:getLinearVelocity()
        unit.heading = body:getAngle()
    end
    self:fly_shells(dt)
    while self.strikes[1] and self.strikes[1].time < self.time - 1 do -- They are drawn for a second.
        table.remove(self.strikes, 1)
    end
end

local relation = ffi.new("int32_t[1]")

-- Nothing while enemies are left. Then the name of the first team that stands, or "nobody".
function Game:winner()
    local first
    for _, tank in ipairs(self.tanks) do
        first = first or tank.unit.health > 0 and tank
        for _, other in ipairs(self.tanks) do
            if tank.team < other.team and tank.unit.health > 0 and other.unit.health > 0 then
                enf.fight_relation(self.brain, tank.team, other.team, relation)
                if relation[0] == enf.HOSTILE then
                    return nil
                end
            end
        end
    end
    if not first then
        return "nobody"
    end
    local name = ffi.new("const char *[1]")
    enf.fight_team_name(self.brain, first.team, name)
    return ffi.string(name[0])
end

return Game

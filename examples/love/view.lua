-- Draws the game, and over it what each crew is doing and why.
local ffi = require("ffi")
local enf = require("enfilade")

local g = love.graphics
local TEAMS = {[0] = {0.35, 0.62, 1}, {1, 0.55, 0.25}, {0.5, 0.85, 0.45}, {0.85, 0.5, 0.9}}
local STRIKES = {
    [enf.STRIKE_RICOCHET] = "ricochet", [enf.STRIKE_STOPPED] = "stopped",
    [enf.STRIKE_HIT] = "hit", [enf.STRIKE_ENGINE_HIT] = "ENGINE",
}
local HELP = "WASD drive   mouse aims   click fires   right click fires at the engine   wheel zooms\n"
    .. "Tab overlay   C lets the crew drive   N sends enemy reinforcements   R restarts   Esc quits"

local view = {zoom = 1, shows_overlay = true, camera = love.math.newTransform()}

local function paint(tank, alpha)
    local color = tank.unit.health > 0 and TEAMS[tank.team % 4] or {0.3, 0.3, 0.3}
    g.setColor(color[1], color[2], color[3], alpha)
end

-- Text stays the same size at any zoom.
local function label(text, x, y)
    g.push()
    x, y = g.transformPoint(x, y)
    g.origin()
    g.printf(text, math.floor(x - 150), math.floor(y), 300, "center")
    g.pop()
end

-- Polygons may be concave and have holes, so they are filled through the stencil.
local function fill_polygons(ground)
    g.stencil(function()
        for _, fixture in ipairs(ground:getFixtures()) do
            if fixture:getType() == "chain" and fixture:getUserData().blocks == enf.BLOCKS_ALL then
                g.polygon("fill", fixture:getShape():getPoints())
            end
        end
    end, "invert")
    g.push("all")
    g.origin()
    g.setStencilTest("notequal", 0)
    g.setColor(0.55, 0.55, 0.5)
    g.rectangle("fill", 0, 0, g.getDimensions())
    g.pop()
end

local function draw_ground(ground)
    fill_polygons(ground)
    for _, fixture in ipairs(ground:getFixtures()) do
        local shape, thing = fixture:getShape(), fixture:getUserData()
        if thing.speed then -- A polygon of terrain is only outlined, so it needs a stronger colour.
            g.setColor(0.6, thing.speed < 1 and 0.4 or 0.6, 0.2, shape:getType() == "chain" and 1 or 0.2)
        else
            g.setColor(0.55, 0.55, 0.5, thing.blocks == enf.BLOCKS_ALL and 1 or 0.4)
        end
        if shape:getType() == "circle" then
            local x, y = shape:getPoint()
            g.circle("fill", x, y, shape:getRadius(), 24)
        elseif shape:getType() == "polygon" then
            g.polygon("fill", shape:getPoints())
        else
            g.line(shape:getPoints())
        end
    end
end

local function draw_tank(tank)
    local unit, length, width = tank.unit, tank.design.length, tank.design.width
    g.push()
    g.translate(unit.position.x, unit.position.y)
    if unit.health > 0 then
        paint(tank, 0.9)
        g.rectangle("fill", -length / 2, -0.8 * length, length * unit.health / tank.design.health, width / 8)
    end
    g.rotate(unit.heading)
    paint(tank, 1)
    g.rectangle("fill", -length / 2, -width / 2, length, width)
    g.setColor(0, 0, 0, 0.35) -- The engine.
    g.rectangle("fill", -length / 2, -width / 2, length * tank.design.engine_share, width)
    g.rotate(unit.turret_heading - unit.heading)
    g.setColor(1, 1, 1, unit.health > 0 and 0.9 or 0.15)
    g.circle("fill", 0, 0, width / 4, 16)
    g.rectangle("fill", 0, -width / 14, 0.7 * length, width / 7)
    g.pop()
end

-- A crew's path, its aim, its platoon's contacts and its behaviour. The mouse asks for its reason.
local function draw_crew(game, tank, crew, is_asked)
    local at, size = tank.unit.position, tank.design.length
    local path, count = enf.list("vec2", enf.fight_path, game.brain, tank.index)
    paint(tank, 0.6)
    for i = 0, count - 1 do
        local last = i > 0 and path[i - 1] or at
        g.line(last.x, last.y, path[i].x, path[i].y)
    end
    local contacts, known = enf.list("contact", enf.fight_contacts, game.brain, tank.index)
    for i = 0, known - 1 do
        g.circle("line", contacts[i].position.x, contacts[i].position.y, 0.7 * size, 24)
    end
    if crew.target >= 0 then
        g.setColor(1, 0.25, 0.25, 0.35)
        g.line(at.x, at.y, crew.aim.x, crew.aim.y)
    end
    g.setColor(1, 1, 1)
    label(ffi.string(crew.behavior), at.x, at.y + 0.7 * size)
    if is_asked then
        label(ffi.string(crew.reason), at.x, at.y - 3 * size)
    end
end

function view.mouse()
    return view.camera:inverseTransformPoint(love.mouse.getPosition())
end

function view.draw(game, player)
    local width, height = g.getDimensions()
    local size, at = player.design.length, player.unit.position
    local scale = view.zoom * 36 / size
    view.camera:setTransformation(width / 2, height / 2, 0, scale, scale, at.x, at.y)
    g.clear(0.12, 0.15, 0.12)
    g.push()
    g.applyTransform(view.camera)
    g.setLineWidth(1.5 / scale)
    g.setLineStyle("rough")
    draw_ground(game.ground)
    for _, is_alive in ipairs({false, true}) do
        for _, tank in ipairs(game.tanks) do
            if (tank.unit.health > 0) == is_alive then
                draw_tank(tank)
            end
        end
    end
    g.setColor(1, 0.95, 0.6)
    for _, shell in ipairs(game.shells) do
        g.circle("fill", shell.x, shell.y, size / 12, 8)
    end
    for _, strike in ipairs(game.strikes) do
        label(STRIKES[strike.kind], strike.x, strike.y - size * (1 + game.time - strike.time))
    end
    local crews = view.shows_overlay and enf.list("crew", enf.fight_crews, game.brain)
    for _, tank in ipairs(crews and game.tanks or {}) do
        if tank.unit.health > 0 then
            draw_crew(game, tank, crews[tank.index], tank.fixture:testPoint(view.mouse()))
        end
    end
    g.pop()

    local winner = game:winner()
    local state = player.unit.health <= 0 and "destroyed" or game.time < player.loaded_at and "reloading" or "loaded"
    g.setColor(0, 0, 0, 0.6)
    g.rectangle("fill", 0, height - 44, width, 44)
    g.setColor(1, 1, 1)
    g.print(HELP, 12, height - 38)
    g.printf(winner and winner .. " wins" or state, 0, height - 30, width - 12, "right")
end

return view

-- Play a fight that Python saved: `love examples/love village.save`. You drive its first tank.
local Game = require("game")
local view = require("view")

local LONGEST_STEP = 1 / 20 -- After a hitch, the game slows down rather than jump.
local saved, game, player

local function restart(seed)
    game = Game.new(saved, seed)
    player = game.tanks[1]
    player.unit.manual = 1
end

local function axis(more, less)
    return (love.keyboard.isScancodeDown(more) and 1 or 0) - (love.keyboard.isScancodeDown(less) and 1 or 0)
end

local function steer_player(controls)
    local x, y = view.mouse()
    controls.throttle, controls.steer = axis("w", "s"), axis("d", "a")
    controls.turret_heading = math.atan2(y - player.unit.position.y, x - player.unit.position.x)
    controls.fire, controls.aim_high = love.mouse.isDown(1, 2), love.mouse.isDown(2)
end

function love.load(arguments)
    local path = assert(arguments[1], "Name a saved fight, such as the one that export.py writes.")
    local file = assert(io.open(path, "rb"))
    saved = file:read("*a")
    file:close()
    restart()
end

function love.update(dt)
    if dt > 0 then
        game:update(math.min(dt, LONGEST_STEP), steer_player)
    end
end

function love.draw()
    view.draw(game, player)
end

-- The last tank of another team, if there is one.
local function last_rival()
    for i = #game.tanks, 1, -1 do
        if game.tanks[i].team ~= player.team then
            return game.tanks[i]
        end
    end
    return player
end

function love.keypressed(_, key)
    if key == "tab" then
        view.shows_overlay = not view.shows_overlay
    elseif key == "c" then
        player.unit.manual = 1 - player.unit.manual
    elseif key == "n" and #game.tanks < 64 then
        game:reinforce(last_rival(), player.unit.position)
    elseif key == "r" then
        restart(love.math.random(1e9))
    elseif key == "escape" then
        love.event.quit()
    end
end

function love.wheelmoved(_, notches)
    view.zoom = math.min(math.max(view.zoom * 1.1 ^ notches, 0.2), 4)
end

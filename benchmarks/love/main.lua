-- Plays saved fights in the example game with no display, and prints who wins each.
-- The arguments are the frames in a second, and then the files.
package.path = love.filesystem.getSource() .. "/../../examples/love/?.lua;" .. package.path
local Game = require("game")

local TIME_LIMIT = 180

function love.errorhandler(message)
    io.stderr:write(debug.traceback(message), "\n")
    os.exit(1)
end

function love.load(arguments)
    local rate = tonumber(arguments[1])
    for i = 2, #arguments do
        local file = assert(io.open(arguments[i], "rb"))
        local game = Game.new(file:read("*a"))
        file:close()
        while game.time < TIME_LIMIT and not game:winner() do
            for _ = 1, rate / 2 do
                game:update(1 / rate)
            end
        end
        print(game:winner() or "nobody")
        game.space:destroy()
    end
    love.event.quit()
end

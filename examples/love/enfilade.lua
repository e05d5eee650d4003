-- enfilade for LuaJIT. The header is the whole binding: `enf.brain_think(...)` calls
-- enf_brain_think and raises an error unless it succeeds, and `enf.BOX` is ENF_BOX.
local ffi = require("ffi")

-- Where `make lib` installs the library. A shipped game points this at a folder of its own.
local PREFIX = os.getenv("ENFILADE_PREFIX") or love.filesystem.getSource() .. "/../../build/installed"
local LIBRARY = {Windows = "bin/enfilade.dll", OSX = "lib/libenfilade.dylib"}

local file = io.open(PREFIX .. "/include/enfilade.h")
assert(file, "enfilade is not in " .. PREFIX .. ". Run `make lib`, or set ENFILADE_PREFIX.")
local header = file:read("*a")
file:close()
ffi.cdef((header:gsub("#ifdef __cplusplus.-#endif", ""):gsub("\n#[^\n]*", ""):gsub("ENF_API", "")))
local raw = ffi.load(PREFIX .. "/" .. (LIBRARY[ffi.os] or "lib/libenfilade.so"))

local enf = {}

local function checked(call)
    return function(...)
        if call(...) ~= raw.ENF_OK then
            error("enfilade: " .. ffi.string(raw.enf_last_error()), 2)
        end
    end
end

-- Calls a function whose last argument is a new "fight" or "world", which the collector destroys.
function enf.make(kind, call, ...)
    local handle, arguments = ffi.new("enf_" .. kind .. " *[1]"), {...}
    arguments[select("#", ...) + 1] = handle
    call(unpack(arguments, 1, select("#", ...) + 1))
    return ffi.gc(handle[0], raw["enf_" .. kind .. "_destroy"])
end

-- Calls a function that lists structs, such as enf.fight_units. Returns an array and its length.
function enf.list(kind, call, ...)
    local count, arguments, last = ffi.new("size_t[1]"), {...}, select("#", ...)
    local function fill(items)
        local rest = {items, count[0], ffi.sizeof("enf_" .. kind), count}
        if kind == "vec2" then -- Vectors never grow, so they have no stride.
            rest[3], rest[4] = count, nil
        end
        for i = 1, 4 do
            arguments[last + i] = rest[i]
        end
        call(unpack(arguments, 1, last + (rest[4] and 4 or 3)))
        return items
    end
    fill(nil)
    return fill(ffi.new("enf_" .. kind .. "[?]", count[0])), tonumber(count[0])
end

-- One of a tank's groups of settings: "tank", "skill", "tactics" or "doctrine".
function enf.settings(kind, fight, tank)
    local settings = ffi.new("enf_" .. kind)
    enf["fight_" .. kind](fight, tank, settings, ffi.sizeof(settings))
    return settings
end

return setmetatable(enf, {
    __index = function(_, name)
        enf[name] = name:match("^%u") and raw["ENF_" .. name] or checked(raw["enf_" .. name])
        return enf[name]
    end,
})

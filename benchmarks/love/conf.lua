function love.conf(t)
    for _, module in ipairs({"audio", "graphics", "joystick", "keyboard", "mouse", "sound", "touch", "video", "window"}) do
        t.modules[module] = false
    end
end

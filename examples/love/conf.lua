function love.conf(t)
    t.version = "11.4"
    t.window.title = "enfilade in LÖVE"
    t.window.width, t.window.height, t.window.resizable = 1280, 800, true
    t.modules.audio, t.modules.sound = false, false
end

// Why a crew does what it does, in words for a debug overlay or the replay player.
#pragma once

// A sentence for the behaviour with this name, or "" if there is none.
const char *ef_reason_for(const char *behavior);

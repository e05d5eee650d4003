// Fights a saved battle to its end, and prints its hash.
#include <enfilade.h>

#include <fstream>
#include <iostream>
#include <iterator>
#include <memory>
#include <vector>

int main(int, char **arguments) {
    std::ifstream file(arguments[1], std::ios::binary);
    const std::vector<char> bytes(std::istreambuf_iterator<char>(file), {});
    enf_fight *loaded = nullptr;
    bool ok = enf_fight_load(bytes.data(), bytes.size(), &loaded) == ENF_OK;
    const std::unique_ptr<enf_fight, decltype(&enf_fight_destroy)> battle(loaded,
                                                                          enf_fight_destroy);

    enf_summary summary{};
    while (ok && summary.outcome == ENF_RUNNING) {
        ok = enf_battle_step(battle.get(), nullptr, 0, 0, 1) == ENF_OK &&
             enf_fight_summary(battle.get(), &summary, sizeof summary) == ENF_OK;
    }
    std::uint64_t hash = 0;
    if (!ok || enf_fight_hash(battle.get(), &hash) != ENF_OK) {
        std::cerr << enf_last_error() << '\n';
        return 1;
    }
    std::cout << hash << '\n';
}

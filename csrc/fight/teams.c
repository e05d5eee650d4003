#include "fight/teams.h"

enum { MOST_SHOWN = 48, INVALID = -1 };

// NOLINTBEGIN(bugprone-macro-parentheses): an argument is a name, not an expression.
#define FOR_EACH_NAME(name, teams)                                                                 \
    for (const char *name = (teams)->items;                                                        \
         (teams)->count && name < (teams)->items + (teams)->count; name += strlen(name) + 1)
// NOLINTEND(bugprone-macro-parentheses)

static bool is_continuation(char byte) {
    return ((uint8_t)byte & 0xC0) == 0x80;
}

// Decodes one character and steps past it. Returns 0 at the end, and INVALID if it is not UTF-8.
static int32_t next_character(const char **text) {
    static const int32_t least[] = {0, 0x80, 0x800, 0x10000}; // For each count of further bytes.
    uint8_t lead = (uint8_t)*(*text)++;
    int further = (lead >= 0xC0) + (lead >= 0xE0) + (lead >= 0xF0);
    int32_t code = further ? lead & (0x3F >> further) : lead;
    int taken = 0;
    for (; taken < further && is_continuation(**text); taken++) {
        code = code << 6 | (*(*text)++ & 0x3F);
    }
    bool is_valid = !is_continuation((char)lead) && lead < 0xF8 && taken == further &&
                    code >= least[further] && code <= 0x10FFFF && (code < 0xD800 || code > 0xDFFF);
    return is_valid ? code : INVALID;
}

// For the Latin, Greek and Cyrillic alphabets. C's own towlower depends on the locale.
static int32_t to_lower_case(int32_t code) {
    // In each range, every `step`th character is a capital, and its small letter is `shift` on.
    static const struct {
        int32_t first, last, step, shift;
    } capitals[] = {{'A', 'Z', 1, 32},    {0xC0, 0xD6, 1, 32},   {0xD8, 0xDE, 1, 32},
                    {0x100, 0x12E, 2, 1}, {0x139, 0x147, 2, 1},  {0x14A, 0x176, 2, 1},
                    {0x179, 0x17D, 2, 1}, {0x391, 0x3AB, 1, 32}, {0x400, 0x40F, 1, 80},
                    {0x410, 0x42F, 1, 32}};
    for (size_t i = 0; i < EF_COUNT_OF(capitals) && code >= capitals[i].first; i++) {
        if (code <= capitals[i].last && (code - capitals[i].first) % capitals[i].step == 0) {
            return code + capitals[i].shift;
        }
    }
    return code;
}

static const char *skip_spaces(const char *text) {
    return text + strspn(text, " \t\n\v\f\r");
}

static bool are_alike(const char *a, const char *b) {
    a = skip_spaces(a);
    b = skip_spaces(b);
    while (*skip_spaces(a) && *skip_spaces(b)) {
        if (to_lower_case(next_character(&a)) != to_lower_case(next_character(&b))) {
            return false;
        }
    }
    return !*skip_spaces(a) && !*skip_spaces(b);
}

static bool is_name(const char *text) {
    int32_t code = text && *skip_spaces(text) ? ' ' : INVALID;
    while (code > 0) {
        code = next_character(&text);
    }
    return code == 0;
}

static bool append(ef_teams *teams, const char *name, ef_error *error) {
    size_t bytes = strlen(name) + 1;
    return ef_check_memory(error, EF_EXTEND(*teams, name, bytes));
}

bool ef_read_teams(ef_teams *teams, const char *text, size_t bytes, ef_error *error) {
    bool ok = true;
    for (size_t at = 0; ok && at < bytes; at += strlen(text + at) + 1) {
        ok = text[at] && ef_find_team(teams, text + at) < 0
                 ? append(teams, text + at, error)
                 : ef_reject(error, "two teams have the same name, or one has none");
    }
    return ok;
}

int32_t ef_count_teams(const ef_teams *teams) {
    int32_t count = 0;
    FOR_EACH_NAME(name, teams) {
        count++;
    }
    return count;
}

const char *ef_team_name(const ef_teams *teams, int32_t team) {
    const char *name = teams->items;
    for (; team > 0; team--) {
        name += strlen(name) + 1;
    }
    return name;
}

int32_t ef_find_team(const ef_teams *teams, const char *name) {
    int32_t team = 0;
    FOR_EACH_NAME(other, teams) {
        if (strcmp(other, name) == 0) {
            return team;
        }
        team++;
    }
    return -1;
}

bool ef_add_team(ef_teams *teams, const char *name, ef_error *error) {
    if (name && ef_find_team(teams, name) >= 0) {
        return true;
    }
    if (!is_name(name)) {
        return ef_reject(error, "team must be a name, such as 'red', that is valid UTF-8 text");
    }
    FOR_EACH_NAME(other, teams) {
        if (are_alike(name, other)) {
            return ef_reject(error, "team '%.*s' would fight '%.*s'; spell them alike",
                             ef_shown_length(name), name, ef_shown_length(other), other);
        }
    }
    return append(teams, name, error);
}

bool ef_begin_adding_teams(ef_teams *teams, ef_teams *before, ef_error *error) {
    *before = *teams;
    *teams = (ef_teams){0};
    return ef_check_memory(error, EF_EXTEND(*teams, before->items, before->count));
}

bool ef_end_adding_teams(ef_teams *teams, const ef_teams *before, bool succeeded) {
    bool has_new_team = succeeded && teams->count > before->count;
    free(has_new_team ? before->items : teams->items);
    *teams = has_new_team ? *teams : *before;
    return succeeded;
}

int ef_shown_length(const char *name) {
    size_t length = ef_min_size(strlen(name), MOST_SHOWN);
    while (length > 0 && is_continuation(name[length])) {
        length--;
    }
    return (int)length;
}

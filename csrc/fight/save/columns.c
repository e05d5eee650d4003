#include "fight/save/columns.h"

#include <stdlib.h>

// As in PNG, the first byte and the line endings show a file that was handled as text.
static const char magic[8] = {'\x89', 'E', 'N', 'F', '\r', '\n', '\x1a', '\n'};

// Where the members of the header and of a column begin.
enum { VERSION = 8, COLUMN_COUNT = 12, SIZE = 16, PLAN_DIGEST = 24, HEADER_BYTES = 32 };
enum { TYPE = 0, IS_PERSISTENT = 1, WIDTH = 2, ROWS = 4, NAME = 8 };
enum { CHECKSUM_BYTES = 4, MOST_COLUMNS = 4096 };

static void put(char *to, uint64_t number, size_t bytes) {
    memcpy(to, &number, bytes);
}

static uint64_t get(const char *from, size_t bytes) {
    uint64_t number = 0;
    memcpy(&number, from, bytes);
    return number;
}

// The CRC-32 of zlib and PNG.
static uint32_t checksum(const char *bytes, size_t size) {
    uint32_t table[256];
    for (uint32_t i = 0; i < 256; i++) {
        table[i] = i;
        for (int bit = 0; bit < 8; bit++) {
            table[i] = (table[i] >> 1) ^ (table[i] & 1 ? 0xEDB88320U : 0);
        }
    }
    uint32_t sum = UINT32_MAX;
    for (size_t i = 0; i < size; i++) {
        sum = table[(sum ^ (uint8_t)bytes[i]) & 0xFF] ^ (sum >> 8);
    }
    return ~sum;
}

// 0 if there is no such type.
static size_t bytes_of(int type) {
    if (type == EF_SAVED_REAL || type == EF_SAVED_BITS) {
        return 8;
    }
    return type == EF_SAVED_INT ? 4 : type == EF_SAVED_BYTE || type == EF_SAVED_TEXT;
}

size_t ef_column_bytes(const ef_saved_column *column) {
    return column->rows * column->width * bytes_of(column->type);
}

ef_column_writer ef_begin_columns(char *bytes) {
    return (ef_column_writer){bytes, HEADER_BYTES};
}

char *ef_add_column(ef_column_writer *writer, ef_saved_column column) {
    size_t start = writer->size;
    size_t name_bytes = strlen(column.name) + 1;
    size_t data_bytes = ef_column_bytes(&column);
    writer->size += NAME + name_bytes + data_bytes;
    writer->column_count++;
    if (!writer->bytes) {
        return NULL;
    }
    char *head = writer->bytes + start;
    put(head + TYPE, column.type, 1);
    put(head + IS_PERSISTENT, column.is_persistent, 1);
    put(head + WIDTH, column.width, 2);
    put(head + ROWS, column.rows, 4);
    memcpy(head + NAME, column.name, name_bytes);
    if (column.data) {
        memcpy(head + NAME + name_bytes, column.data, data_bytes);
    }
    return head + NAME + name_bytes;
}

size_t ef_end_columns(ef_column_writer *writer, uint64_t plan_digest) {
    char *bytes = writer->bytes;
    size_t size = writer->size + CHECKSUM_BYTES;
    if (bytes) {
        memcpy(bytes, magic, sizeof magic);
        put(bytes + VERSION, EF_SAVE_VERSION, 4);
        put(bytes + COLUMN_COUNT, writer->column_count, 4);
        put(bytes + SIZE, size, 8);
        put(bytes + PLAN_DIGEST, plan_digest, 8);
        put(bytes + writer->size, checksum(bytes, writer->size), CHECKSUM_BYTES);
    }
    return size;
}

static bool check_header(ef_column_reader *reader, const char *bytes, size_t size) {
    if (size < 4 || memcmp(bytes + 1, magic + 1, 3) != 0) {
        return EF_DAMAGED(reader, size ? "this is not a saved game of enfilade"
                                       : "the saved game is empty");
    }
    if (size < HEADER_BYTES + CHECKSUM_BYTES) {
        return EF_DAMAGED(reader, "the saved game is cut short, at %zu bytes", size);
    }
    if (memcmp(bytes, magic, sizeof magic) != 0) {
        return EF_DAMAGED(reader, "the saved game is damaged: was it copied or read as text?");
    }
    uint64_t version = get(bytes + VERSION, 4);
    if (version != EF_SAVE_VERSION) {
        return EF_DAMAGED(reader, "the saved game has format %lu, and this enfilade reads %d",
                          (unsigned long)version, EF_SAVE_VERSION);
    }
    uint64_t written = get(bytes + SIZE, 8);
    if (written != size) {
        return EF_DAMAGED(reader, "the saved game is %s: it has %zu bytes, and should have %llu",
                          size < written ? "cut short" : "too long", size,
                          (unsigned long long)written);
    }
    size_t summed = size - CHECKSUM_BYTES;
    return checksum(bytes, summed) == get(bytes + summed, CHECKSUM_BYTES) ||
           EF_DAMAGED(reader, "the saved game is damaged: its checksum is wrong");
}

// Returns how many bytes the column takes, or 0 if it is no column.
static size_t read_column(const char *head, size_t room, ef_saved_column *column) {
    size_t end = NAME;
    // Names are shown in messages, so they may hold nothing but this.
    while (end < room && head[end] &&
           strchr("abcdefghijklmnopqrstuvwxyz0123456789_.:", head[end])) {
        end++;
    }
    if (end >= room || head[end] != '\0' || end - NAME >= EF_COLUMN_NAME_BYTES) {
        return 0;
    }
    end++;
    size_t width = (size_t)get(head + WIDTH, 2);
    size_t rows = (size_t)get(head + ROWS, 4);
    size_t row_bytes = width * bytes_of(head[TYPE]);
    if (row_bytes == 0 || rows > (room - end) / row_bytes) {
        return 0;
    }
    *column = (ef_saved_column){
        head + NAME, (ef_saved_type)head[TYPE], head[IS_PERSISTENT] != 0, rows, width, head + end};
    end += rows * row_bytes;
    return column->type == EF_SAVED_TEXT && head[end - 1] != '\0' ? 0 : end;
}

bool ef_open_columns(ef_column_reader *reader, const char *bytes, size_t size, ef_error *error) {
    *reader = (ef_column_reader){.error = error};
    if (!check_header(reader, bytes, size)) {
        return false;
    }
    reader->plan_digest = get(bytes + PLAN_DIGEST, 8);
    size_t count = (size_t)get(bytes + COLUMN_COUNT, 4);
    if (count > MOST_COLUMNS) {
        return EF_DAMAGED(reader, "the saved game has more than %d columns", MOST_COLUMNS);
    }
    reader->columns = calloc(count + 1, sizeof *reader->columns);
    if (!ef_check_memory(error, reader->columns)) {
        return false;
    }
    size_t at = HEADER_BYTES;
    size_t end = size - CHECKSUM_BYTES;
    for (; reader->column_count < count; reader->column_count++) {
        size_t taken = read_column(bytes + at, end - at, &reader->columns[reader->column_count]);
        if (taken == 0) {
            return EF_DAMAGED(reader, "the saved game has a broken column at byte %zu", at);
        }
        at += taken;
    }
    return at == end || EF_DAMAGED(reader, "the saved game has bytes after its last column");
}

const ef_saved_column *ef_find_column(ef_column_reader *reader, const char *name) {
    for (size_t i = 0; i < reader->column_count; i++) {
        if (strcmp(reader->columns[i].name, name) == 0) {
            reader->columns[i].was_found = true;
            return &reader->columns[i];
        }
    }
    return NULL;
}

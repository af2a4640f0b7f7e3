/* A gateway's replies to each question, on each service and in each mode. */
#include <sys/socket.h>
#include <unistd.h>

#include "net/thrift/thrift1.h"
#include "net/thrift/thrift2.h"
#include "tests/fuzz/target.h"

enum {
    QUESTIONS = 7
};

static gboolean ask(guint question, const Service *service, Wire *wire, GError **error)
{
    g_autoptr(Page) page = page_new();
    g_autoptr(Page) keys = page_new();
    g_autoptr(Regions) regions = regions_new();
    g_autoptr(TableInfo) info = table_info_new();
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    switch (question) {
    case 0:
        return service->tables(wire, names, error);
    case 1:
        return service->describe(wire, "calls", info, error);
    case 2:
        return service->locations(wire, "calls", regions, error);
    case 3:
        return service->scan(wire, &(Scan){.table = "calls"}, 8, page, error);
    case 4:
        page_add_row(keys, bytes_of("k"));
        return service->get(wire, "calls", keys, page, error) &&
               service->versions(
                   wire, "calls",
                   &(Row){.cells = &(Cell){.column = bytes_of("f:a")}, .cell_count = 1}, page,
                   error);
    case 5:
        return service_read_meta_regions(service, wire, "calls", regions, error);
    default:
        return service_read_meta_tables(service, wire, names, error);
    }
}

/* Replies are parted by the byte 0xFE, and each arrives on its own. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static char label[] = "fuzz";
    Bytes input = {(const char *)data, size};
    guint question = take_choice(&input, QUESTIONS);
    guint mode = take_choice(&input, 8);
    int pair[2];
    g_assert(socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_NONBLOCK, 0, pair) == 0);
    for (gsize length = 0; input.length; input = bytes_skip(input, length + 1)) {
        for (length = 0; length < input.length && input.data[length] != '\xFE';)
            length++;
        send(pair[1], input.data, length, 0);
    }
    shutdown(pair[1], SHUT_WR);

    /* With no host, it cannot connect anywhere else after a failure. */
    Endpoint endpoint = {
        .label = label, .timeout = 1, .framed = (mode & 4) > 0, .compact = (mode & 2) > 0};
    g_autoptr(Wire) wire = wire_new(&endpoint);
    g_autoptr(GSocket) socket = g_socket_new_from_fd(pair[0], NULL);
    g_autoptr(GError) error = NULL;
    wire->transport->channel.connection = g_socket_connection_factory_create_connection(socket);
    gboolean answered = ask(question, mode & 1 ? &THRIFT2_SERVICE : &THRIFT1_SERVICE, wire, &error);
    g_assert(answered == !error);
    close(pair[1]);
    return 0;
}

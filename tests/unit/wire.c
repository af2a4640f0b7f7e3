/* Replies that no real gateway sends: cut short, corrupted, or claiming too much. */
#include <sys/socket.h>
#include <unistd.h>

#include "base/error.h"
#include "net/thrift/thrift1.h"
#include "net/thrift/thrift2.h"

enum {
    MODES = 4,
    ROWS = 3
};

static Endpoint endpoint_in_mode(int mode)
{
    static char label[] = "mock";
    return (Endpoint){.label = label, .timeout = 30, .framed = mode / 2, .compact = mode % 2};
}

/* A reply to getScannerResults, whose result `write` supplies. */
static GBytes *reply_of(int mode, void (*write)(Wire *wire))
{
    Endpoint endpoint = endpoint_in_mode(mode);
    g_autoptr(Wire) wire = wire_new(&endpoint);
    thrift_protocol_write_message_begin(wire->protocol, "getScannerResults", T_REPLY, 1, NULL);
    wire_open_struct(wire, WIRE_ITEM);
    write(wire);
    wire_close_struct(wire);
    g_autoptr(GString) frame = g_string_new(NULL);
    channel_append_frame(frame, bytes_of_string(wire->transport->request));
    Bytes sent = bytes_skip(bytes_of_string(frame), endpoint.framed ? 0 : sizeof(guint32));
    return g_bytes_new(sent.data, sent.length);
}

/* Scans against a peer that sends `reply` and hangs up. Returns the rows read, or -1. */
static int scan_against(int mode, Bytes reply, GError **error)
{
    int pair[2];
    g_assert_cmpint(socketpair(AF_UNIX, SOCK_STREAM, 0, pair), ==, 0);
    g_assert_cmpint(send(pair[1], reply.data, reply.length, 0), ==, (gssize)reply.length);
    shutdown(pair[1], SHUT_WR);
    Endpoint endpoint = endpoint_in_mode(mode);
    g_autoptr(Wire) wire = wire_new(&endpoint);
    g_autoptr(GSocket) socket = g_socket_new_from_fd(pair[0], NULL);
    wire->transport->channel.connection = g_socket_connection_factory_create_connection(socket);

    g_autoptr(Page) page = page_new();
    gboolean read = THRIFT2_SERVICE.scan(wire, &(Scan){.table = "t"}, ROWS, page, error);

    close(pair[1]);
    return read ? (int)page->rows->len : -1;
}

static Bytes view_of(GBytes *bytes)
{
    return (Bytes){g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes)};
}

static void begin_result(Wire *wire, guint32 rows)
{
    thrift_protocol_write_field_begin(wire->protocol, "", T_LIST, 0, NULL);
    wire_put_list(wire, WIRE_ITEM, T_STRUCT, rows);
}

static void write_row(Wire *wire)
{
    wire_open_struct(wire, WIRE_ITEM);
    wire_put_bytes(wire, 1, bytes_of("key"));
    wire_put_list(wire, 2, T_STRUCT, 1);
    wire_open_struct(wire, WIRE_ITEM);
    for (gint16 id = 1; id <= 3; id++)
        wire_put_bytes(wire, id, bytes_of("part"));
    wire_put_i32(wire, 77, 1); /* a field from a later version */
    wire_close_struct(wire);
    wire_put_bool(wire, 3, FALSE);
    wire_close_struct(wire);
}

static void write_rows(Wire *wire)
{
    begin_result(wire, ROWS);
    for (int i = 0; i < ROWS; i++)
        write_row(wire);
}

static void test_every_truncation(void)
{
    for (int mode = 0; mode < MODES; mode++) {
        g_autoptr(GBytes) reply = reply_of(mode, write_rows);
        g_assert_cmpint(scan_against(mode, view_of(reply), NULL), ==, ROWS);
        for (gsize length = 0; length < g_bytes_get_size(reply); length++) {
            g_autoptr(GError) error = NULL;
            g_assert_cmpint(scan_against(mode, bytes_head(view_of(reply), length), &error), ==, -1);
            g_assert_error(error, CLUSTER_ERROR, ERROR_CLOSED);
        }
    }
}

static void test_every_byte_corrupted(void)
{
    static const guint8 values[] = {0x00, 0x01, 0x0B, 0x0C, 0x0D, 0x0F, 0x19, 0x7F, 0x80, 0xFF};
    for (int mode = 0; mode < MODES; mode++) {
        g_autoptr(GBytes) reply = reply_of(mode, write_rows);
        Bytes good = view_of(reply);
        for (gsize i = 0; i < good.length * sizeof values; i++) {
            g_autofree char *bad = g_memdup2(good.data, good.length);
            g_autoptr(GError) error = NULL;
            bad[i / sizeof values] = (char)values[i % sizeof values];
            int rows = scan_against(mode, (Bytes){bad, good.length}, &error);
            g_assert_true(error ? error->domain == CLUSTER_ERROR : rows == ROWS);
        }
    }
}

static void write_claimed_rows(Wire *wire)
{
    begin_result(wire, G_MAXINT32);
    write_row(wire);
}

static void write_too_many_rows(Wire *wire)
{
    begin_result(wire, ROWS + 1);
    for (int i = 0; i <= ROWS; i++)
        write_row(wire);
}

static void write_key_of_length(Wire *wire, const char *binary, const char *compact)
{
    begin_result(wire, 1);
    wire_open_struct(wire, WIRE_ITEM);
    thrift_protocol_write_field_begin(wire->protocol, "", T_STRING, 1, NULL);
    thrift_protocol_write_struct_end(wire->protocol, NULL);
    Bytes length = bytes_of(wire->transport->endpoint->compact ? compact : binary);
    bytes_append(wire->transport->request, length);
}

static void write_huge_key(Wire *wire)
{
    write_key_of_length(wire, "\x7F\xFF\xFF\xFF", "\xFF\xFF\xFF\xFF\x07");
}

static void write_negative_key(Wire *wire)
{
    write_key_of_length(wire, "\xFF\xFF\xFF\xFF", "\xFF\xFF\xFF\xFF\x0F");
}

static void write_deep_nesting(Wire *wire)
{
    for (int i = 0; i < 10000; i++)
        wire_put_list(wire, i ? WIRE_ITEM : 9, T_LIST, 1);
}

static void write_nothing(Wire *wire G_GNUC_UNUSED)
{
}

static void test_false_claims(void)
{
    static const struct {
        void (*write)(Wire *wire);
        ClusterError code;
    } cases[] = {
        {write_claimed_rows, ERROR_MALFORMED}, {write_too_many_rows, ERROR_MALFORMED},
        {write_huge_key, ERROR_TOO_LARGE},     {write_negative_key, ERROR_MALFORMED},
        {write_deep_nesting, ERROR_MALFORMED}, {write_nothing, ERROR_MALFORMED},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases) * MODES; i++) {
        int mode = (int)(i % MODES);
        g_autoptr(GBytes) reply = reply_of(mode, cases[i / MODES].write);
        g_autoptr(GError) error = NULL;
        g_assert_cmpint(scan_against(mode, view_of(reply), &error), ==, -1);
        g_assert_error(error, CLUSTER_ERROR, (int)cases[i / MODES].code);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/wire/every-truncation", test_every_truncation);
    g_test_add_func("/wire/every-byte-corrupted", test_every_byte_corrupted);
    g_test_add_func("/wire/false-claims", test_false_claims);
    return g_test_run();
}

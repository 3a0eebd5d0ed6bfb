/* Addresses are read whole or refused. */
#include <inttypes.h>

#include "common/address.h"
#include "common/status.h"

static void assert_label(const char *text, enum address_kind expected, const char *label)
{
	g_autoptr(GError) error = NULL;
	struct address *address = address_parse(text, expected, &error);

	g_assert_no_error(error);
	g_assert_cmpstr(address->label, ==, label);
	address_free(address);
}

static void test_spellings(void)
{
	static const struct {
		const char *text;
		enum address_kind expected;
		const char *label;
	} cases[] = {
		{"010", ADDRESS_LID, "LID 10"},
		{"0134", ADDRESS_LID, "LID 134"},
		{"0X35", ADDRESS_LID, "LID 53"},
		{"49151", ADDRESS_LID, "LID 49151"},
		{"0x100023", ADDRESS_LID, "GUID 0x0000000000100023"},
		{"0000000000100023", ADDRESS_LID, "GUID 0x0000000000100023"},
		{"0x0000000000000035", ADDRESS_LID, "GUID 0x0000000000000035"},
		{"0x100023:2", ADDRESS_LID, "GUID 0x0000000000100023:2"},
		{"00:02:c9:03:00:08:0e:12", ADDRESS_LID, "GUID 0x0002c90300080e12"},
		{"0x35", ADDRESS_GUID, "GUID 0x0000000000000035"},
		{"2c90300080e84", ADDRESS_GUID, "GUID 0x0002c90300080e84"},
		{"1048611", ADDRESS_GUID, "GUID 0x0000000000100023"},
		{"FE80:0000:0000:0000:0002:c903:0008:0e85", ADDRESS_LID, "GID fe80::2:c903:8:e85"},
		{"0,01,7", ADDRESS_PATH, "directed path 0,1,7"},
		{"0", ADDRESS_PATH, "directed path 0"},
		{"db1", ADDRESS_LID, "\"db1\""},
		{" node1 HCA-1:2 ", ADDRESS_GUID, "\"node1 HCA-1:2\""},
		{"bell\a", ADDRESS_LID, "\"bell \""},
	};

	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
		assert_label(cases[i].text, cases[i].expected, cases[i].label);
}

static void assert_refused(const char *text, enum address_kind expected, const char *reason)
{
	g_autoptr(GError) error = NULL;

	g_assert_null(address_parse(text, expected, &error));
	g_assert_cmpint(error->code, ==, STATUS_BAD_INPUT);
	if (!strstr(error->message, reason))
		g_assert_cmpstr(error->message, ==, reason);
}

static void test_refusals(void)
{
	static const struct {
		const char *text;
		enum address_kind expected;
		const char *reason;
	} cases[] = {
		{"", ADDRESS_LID, "empty"},
		{"0", ADDRESS_LID, "1 to 49151"},
		{"49152", ADDRESS_LID, "1 to 49151"},
		{"0xc000", ADDRESS_LID, "1 to 49151"},
		{"4294967349", ADDRESS_LID, "1 to 49151"},
		{"10.0.0.5", ADDRESS_LID, "IP address"},
		{"53-60", ADDRESS_LID, "one at a time"},
		{"53.0", ADDRESS_LID, "not a LID"},
		{"-5", ADDRESS_LID, "not a LID"},
		{"+5", ADDRESS_LID, "not a LID"},
		{"0x", ADDRESS_LID, "not a LID"},
		{"0x3g", ADDRESS_LID, "not a LID"},
		{"0x0x35", ADDRESS_LID, "not a LID"},
		{"0,1,2", ADDRESS_LID, "add -D"},
		{"ff12:401b:ffff::ffff:ffff", ADDRESS_LID, "not a port's GID"},
		{"0x0", ADDRESS_GUID, "not a GUID"},
		{"0x10002c90300080e84", ADDRESS_GUID, "not a GUID"},
		{"1,2", ADDRESS_PATH, "start with 0"},
		{"0,255", ADDRESS_PATH, "1 to 254"},
		{"0,,1", ADDRESS_PATH, "1 to 254"},
	};

	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
		assert_refused(cases[i].text, cases[i].expected, cases[i].reason);
}

static void test_hop_limit(void)
{
	g_autoptr(GString) path = g_string_new("0");

	for (int hop = 0; hop < MAX_HOPS; hop++)
		g_string_append(path, ",1");

	g_autofree char *label = g_strconcat("directed path ", path->str, NULL);

	assert_label(path->str, ADDRESS_PATH, label);
	assert_refused(g_string_append(path, ",1")->str, ADDRESS_PATH, "63 hops");
}

static void test_every_guid_spelling_agrees(void)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(1);

	for (int round = 0; round < 2000; round++) {
		uint64_t guid =
			((uint64_t)g_rand_int(random) << 32 | g_rand_int(random)) >> round % 40;
		g_autofree char *digits = g_strdup_printf("%016" PRIx64, guid |= 0x10000);
		g_autofree char *label = g_strconcat("GUID 0x", digits, NULL);
		g_autofree char *shortest = g_strdup_printf("0X%" PRIX64, guid);
		g_autofree char *grouped = g_strdup_printf("%.4s:%.4s:%.4s:%.4s", digits,
							   digits + 4, digits + 8, digits + 12);

		for (enum address_kind kind = ADDRESS_LID; kind <= ADDRESS_GUID; kind++) {
			assert_label(digits, kind, label);
			assert_label(shortest, kind, label);
			assert_label(grouped, kind, label);
		}
	}
}

static void test_junk_is_never_a_lid(void)
{
	static const char alphabet[] = "0123456789xe.:-, ";
	g_autoptr(GRand) random = g_rand_new_with_seed(2);
	unsigned lids = 0;

	for (int round = 0; round < 50000; round++) {
		char text[8] = "";

		for (int i = g_rand_int_range(random, 0, sizeof(text)); i-- > 0;)
			text[i] = alphabet[g_rand_int_range(random, 0, sizeof(alphabet) - 1)];

		struct address *address = address_parse(text, ADDRESS_LID, NULL);

		if (address && address->kind == ADDRESS_LID) {
			g_assert_true(g_regex_match_simple("^ *([0-9]+|0x[0-9e]+) *$", text, 0, 0));
			lids++;
		}
		g_clear_pointer(&address, address_free);
	}
	g_assert_cmpuint(lids, >, 1000);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/address/spellings", test_spellings);
	g_test_add_func("/address/refusals", test_refusals);
	g_test_add_func("/address/hop-limit", test_hop_limit);
	g_test_add_func("/address/guid-spellings-agree", test_every_guid_spelling_agrees);
	g_test_add_func("/address/junk", test_junk_is_never_a_lid);
	return g_test_run();
}

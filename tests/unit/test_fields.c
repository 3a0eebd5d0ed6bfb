/* Cutting typed lines into cells, and knowing a header. */
#include "common/ports_row.h"
#include "common/text.h"

static char *split(const char *text, bool holds_paths)
{
	struct ports_row row;

	ports_row_init(&row);
	ports_row_split(&row, text, holds_paths);
	g_ptr_array_add(row.cells, NULL);

	char *joined = g_strjoinv("|", (char **)row.cells->pdata);

	ports_row_clear(&row);
	return joined;
}

static void test_cells(void)
{
	static const struct {
		const char *text, *cells;
		bool holds_paths;
	} cases[] = {
		{"53 134", "53|134", false},
		{"53 , 134", "53|134", false},
		{"53\t\t134\t# slow, maybe", "53|134", false},
		{"53 134 # slow, maybe", "53|134", false},
		{"53 134#c", "53|134", false},
		{"53 134\tnote", "53|134|note", false},
		{"53 134;", "53|134|", false},
		{",53,,134", "|53||134", false},
		{"node1 HCA-1,node2 HCA-1", "node1 HCA-1|node2 HCA-1", false},
		{"node1 HCA-1\tnode2 HCA-1", "node1 HCA-1|node2 HCA-1", false},
		{"\"a, #1\" 'b c'", "a, #1|b c", false},
		{"\"say \"\"hi\"\"\";o'brien", "say \"hi\"|o'brien", false},
		{"MF0;sw1:MQM8700/U1 node2", "MF0;sw1:MQM8700/U1|node2", false},
		{"node2,MF0;sw1:MQM8700/U1", "node2|MF0;sw1:MQM8700/U1", false},
		{"0,1 0,1,7", "0,1|0,1,7", true},
		{"\"0,1\",\"0,1,7\"", "0,1|0,1,7", true},
	};

	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		g_autofree char *cells = split(cases[i].text, cases[i].holds_paths);

		g_assert_cmpstr(cells, ==, cases[i].cells);
	}
}

static void test_quoted_cells_survive(void)
{
	static const char alphabet[] = "ab1 \t,;#\"'";
	static const char *const separators[] = {" ", "\t", ",", " ; "};
	g_autoptr(GRand) random = g_rand_new_with_seed(3);

	for (int round = 0; round < 20000; round++) {
		g_autoptr(GString) line = g_string_new(NULL);
		g_autoptr(GString) expected = g_string_new(NULL);

		for (int cell = 0; cell < 3; cell++) {
			g_string_append_printf(line, "%s\"", cell ? separators[round % 4] : "");
			g_string_append(expected, cell ? "|" : "");
			for (int left = g_rand_int_range(random, 1, 6); left > 0; left--) {
				char byte =
					alphabet[g_rand_int_range(random, 0, sizeof(alphabet) - 1)];

				g_string_append_c(expected, byte);
				g_string_append_printf(line, byte == '"' ? "\"%c" : "%c", byte);
			}
			g_string_append_c(line, '"');
		}

		g_autofree char *cells = split(line->str, false);

		g_assert_cmpstr(cells, ==, expected->str);
	}
}

static void test_headers(void)
{
	static const struct {
		const char *text;
		int source, destination;
	} cases[] = {
		{"src dst", 0, 1},
		{"Destination;Source", 1, 0},
		{"job,SourceLID,dest_lid,note", 1, 2},
		{"Source LID   Destination LID", 0, 1},
		{"slid dlid", 0, 1},
		{"src01 dst01", -1, -1},
		{"frome tokyo", -1, -1},
		{"source 134", -1, -1},
		{"53 134 from to", -1, -1},
	};
	struct ports_row row;

	ports_row_init(&row);
	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		struct ports_header header = {.source = -1, .destination = -1};

		ports_row_split(&row, cases[i].text, false);
		g_assert_cmpint(ports_row_is_header(&row, &header), ==, cases[i].source >= 0);
		g_assert_cmpint((int)header.source, ==, cases[i].source);
		g_assert_cmpint((int)header.destination, ==, cases[i].destination);
	}
	ports_row_clear(&row);
}

static void test_printable(void)
{
	g_autofree char *text = text_printable("n\u0153\u200Cud\u2060\033[2J\xc2\x9b\x7f\xff");

	g_assert_cmpstr(text, ==, "n\u0153\u200Cud  [2J  \uFFFD");
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/fields/cells", test_cells);
	g_test_add_func("/fields/quoted-cells-survive", test_quoted_cells_survive);
	g_test_add_func("/fields/headers", test_headers);
	g_test_add_func("/fields/printable", test_printable);
	return g_test_run();
}

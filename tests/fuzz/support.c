#include "support.h"

#include <sys/mman.h>
#include <unistd.h>

#include "report/doctor_report.h"
#include "report/trace_report.h"

const char *file_holding(unsigned slot, const void *bytes, size_t size)
{
	static char paths[FUZZ_FILES][sizeof("/proc/self/fd/2147483647")];
	static int descriptors[FUZZ_FILES];

	if (!descriptors[slot]) {
		descriptors[slot] = memfd_create("fuzz", 0);
		g_snprintf(paths[slot], sizeof(*paths), "/proc/self/fd/%d", descriptors[slot]);
	}
	g_assert_true(!ftruncate(descriptors[slot], 0) &&
		      pwrite(descriptors[slot], bytes, size, 0) == (ssize_t)size);
	return paths[slot];
}

static void trace_some(struct exam *exam, bool json, unsigned mlid)
{
	static const char *const ends[] = {"1", "2", "5", "node1", "n3:1"};
	const struct trace_report_options options = {"pairs", json, .thresholds = exam->thresholds};
	struct pair_list *list = pair_list_new(ADDRESS_LID);
	struct output output;
	enum status status;

	for (size_t i = 1; i < G_N_ELEMENTS(ends); i++)
		g_assert_true(pair_list_add(list, ends[i - 1], ends[i], i, NULL));
	output_init(&output);
	g_assert_true(trace_report(exam->fabric, list, (struct batch_options){mlid, .both = true},
				   &options, &output, &status, NULL));
	g_string_free(output.text, TRUE);
	pair_list_free(list);
}

void report_everything(struct exam *exam)
{
	g_autoptr(GString) reports = g_string_new(NULL);

	doctor_text_append(exam, true, reports);
	doctor_json_append(exam, reports);
	doctor_html_append(exam, reports);
	g_assert_true(g_utf8_validate_len(reports->str, reports->len, NULL));
	trace_some(exam, false, 0);
	trace_some(exam, true, FIRST_MULTICAST_LID);
}

void try_files(const struct fabric_files *files)
{
	struct exam exam = exam_of_new_fabric();
	g_autoptr(GError) error = NULL;

	if (fabric_load(exam.fabric, files, &error)) {
		g_assert_true(examine(&exam, NULL));
		report_everything(&exam);
	} else {
		g_assert_cmpint(error->code, ==, STATUS_BAD_INPUT);
	}
	exam_discard(&exam);
}

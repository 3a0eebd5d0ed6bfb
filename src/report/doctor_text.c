#include <string.h>

#include "report/advice.h"
#include "report/doctor_overview.h"
#include "report/doctor_report.h"
#include "report/doctor_sentence.h"
#include "report/output.h"
#include "report/phrases.h"
#include "report/sentence.h"

/* How many findings fit on a screen, and how many of one kind may crowd the others out. */
enum { SHOWN = 7, SHOWN_OF_A_KIND = 3 };

struct kind_count {
	const char *kind;
	unsigned shown, hidden;
};

static void append_coloured(const char *text, enum status status, GString *to)
{
	static const char *const colours[] = {
		[STATUS_OK] = "32", [STATUS_FAULT] = "31", [STATUS_UNCHECKED] = "33"};

	if (output_wants_colour())
		g_string_append_printf(to, "\033[1;%sm%s\033[0m", colours[status], text);
	else
		g_string_append(to, text);
}

static void append_overview(const struct exam *exam, GString *to)
{
	g_autoptr(GArray) rows = overview_rows(exam);

	for (unsigned i = 0; i < rows->len; i++) {
		const struct overview_row *row = &g_array_index(rows, struct overview_row, i);

		g_string_append_printf(to, "%-9s%s\n", row->label, row->text->str);
	}
}

static void append_diagnosis(const struct exam *exam, const struct diagnosis *diagnosis,
			     const char *previous_advice, GString *to)
{
	const struct port *port = diagnosis_port(diagnosis);
	const char *advice = diagnosis_advice(exam, diagnosis);
	g_autofree char *sentence = diagnosis_sentence(exam, diagnosis);
	g_autofree char *harm = diagnosis_harm(diagnosis);
	g_autofree char *node = port ? node_phrase(exam->fabric, port) : NULL;
	g_autofree char *numbers = port ? node_identity(port) : NULL;
	g_autofree char *identity = port ? g_strdup_printf("%s is %s", node, numbers) : NULL;

	g_string_append_printf(to, "* %s\n", sentence);
	if (identity || *harm)
		g_string_append_printf(to, "    %s%s%s\n", harm, identity && *harm ? "; " : "",
				       identity ? identity : "");
	g_string_append_printf(to, "    Next: %s\n",
			       advice == previous_advice ? "the same" : advice);
}

static struct kind_count *count_of(GArray *counts, const char *kind)
{
	for (unsigned i = 0; i < counts->len; i++)
		if (!strcmp(g_array_index(counts, struct kind_count, i).kind, kind))
			return &g_array_index(counts, struct kind_count, i);
	g_array_append_val(counts, ((struct kind_count){.kind = kind}));
	return &g_array_index(counts, struct kind_count, counts->len - 1);
}

static void append_hidden(const GArray *counts, GString *to)
{
	g_autoptr(GString) list = g_string_new(NULL);

	for (unsigned i = 0; i < counts->len; i++) {
		const struct kind_count *count = &g_array_index(counts, struct kind_count, i);

		if (!count->hidden)
			continue;
		append_separator(", ", list);
		g_string_append_printf(list, "%s (%u)", count->kind, count->hidden);
	}
	if (list->len)
		g_string_append_printf(to, "* and more, which --all shows: %s\n", list->str);
}

/* Shows at least one, and takes those that it shows off the room. */
static void append_section(const struct exam *exam, enum severity severity, bool shows_all,
			   int *room, GString *to)
{
	const GPtrArray *all = exam->diagnoses.all;
	g_autoptr(GArray) counts = g_array_new(FALSE, FALSE, sizeof(struct kind_count));
	bool all_fit = shows_all || (int)all->len <= SHOWN;
	const char *advice = NULL;

	g_string_append_c(to, '\n');
	append_coloured(severity_heading(severity),
			severity == SEVERITY_ERROR ? STATUS_FAULT : STATUS_UNCHECKED, to);
	g_string_append_c(to, '\n');
	for (unsigned i = 0; i < all->len; i++) {
		const struct diagnosis *diagnosis = all->pdata[i];

		if (diagnosis->severity != severity)
			continue;

		struct kind_count *count = count_of(counts, diagnosis_kind(diagnosis));

		if (advice && !all_fit && (*room <= 0 || count->shown == SHOWN_OF_A_KIND)) {
			count->hidden++;
			continue;
		}
		append_diagnosis(exam, diagnosis, advice, to);
		advice = diagnosis_advice(exam, diagnosis);
		count->shown++;
		--*room;
	}
	append_hidden(counts, to);
}

void doctor_text_append(const struct exam *exam, bool shows_all, GString *to)
{
	g_autofree char *reason = verdict_reason(exam);
	int room = SHOWN;

	append_overview(exam, to);
	for (enum severity severity = 0; severity < SEVERITY_COUNT; severity++)
		if (exam_count(exam, severity))
			append_section(exam, severity, shows_all, &room, to);
	/* Last, where it stays on the screen. */
	g_string_append_c(to, '\n');
	append_coloured(verdict_word(exam), exam_status(exam), to);
	g_string_append_printf(to, ": %s\n", reason);
}

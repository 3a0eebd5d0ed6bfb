/* A toy fabric's replies. Each four bytes of input change one: its number, an offset, a value. */
#include "fabric/wire.h"
#include "report/counter_report.h"
#include "support.h"
#include "toy_fabric.h"

/* A fabric that lies can seem endless, so it falls silent after this many. */
enum { MOST_REPLIES = 3000 };

struct liar {
	struct toy_fabric *toy;
	const uint8_t *edits;
	size_t size, replies;
};

static void lie(void *context, struct exchange *exchange)
{
	struct liar *liar = context;

	if (exchange->lane != LANE_SMP || !exchange->to.lid)
		toy_respond(liar->toy, exchange);
	for (const uint8_t *edit = liar->edits; edit + 4 <= liar->edits + liar->size; edit += 4)
		if (edit[0] == liar->replies % 256 && edit[1] % 2 == liar->replies / 256)
			exchange->reply[edit[2]] = edit[3];
	exchange->is_dropped |= ++liar->replies > MOST_REPLIES;
}

static void query_counters(struct liar *liar)
{
	const struct mad_engine_config config = {1000, .smp_window = 8};
	const struct counter_report_options options = {&counter_json, .prints = true};
	struct query_options query = {.sums = true, .identifies = true};
	struct scripted_transport *script = scripted_transport_new(lie, liar);
	struct fabric *fabric = fabric_new();
	struct wire *wire = wire_attach(fabric, &script->base, &config, &(struct sa_access){0});
	struct target_list list;
	struct output output;
	enum status status;

	output_init(&output);
	target_list_init(&list, ADDRESS_LID);
	g_assert_true(target_list_add(&list, "n*", "", 0, NULL) &&
		      selection_complete(&query.selection, NULL, GROUP_BASIC, false, NULL));
	counter_report(fabric, &list, &query, &options, &output, &status, NULL);
	g_string_free(output.text, TRUE);
	target_list_clear(&list);
	wire_detach(wire);
	fabric_free(fabric);
	script->base.close(&script->base);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct liar liar = {toy_new(1), data, .size = size};
	struct exam exam = exam_of_new_fabric();

	toy_generate(liar.toy, 2, 3);
	liar.toy->tells_lies = true;
	if (size % 2)
		query_counters(&liar);
	else
		examine_script(&exam, scripted_transport_new(lie, &liar), report_everything, NULL);
	exam_discard(&exam);
	toy_free(liar.toy);
	return 0;
}

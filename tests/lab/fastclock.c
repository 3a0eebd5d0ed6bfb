/*
 * Preloaded into perftest, which spends 0.44 s a size in waits timed by gettimeofday() to find the
 * rate of its clock. Here each reading is 1 ms after the last, which spoils only its own figures.
 */
#include <sys/time.h>

int gettimeofday(struct timeval *restrict tv, void *restrict tz)
{
	static long milliseconds;

	(void)tz;
	milliseconds++;
	*tv = (struct timeval){milliseconds / 1000, milliseconds % 1000 * 1000};
	return 0;
}

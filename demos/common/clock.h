/* The monotonic clock, in seconds from an arbitrary start. */
#ifndef COMMON_CLOCK_H
#define COMMON_CLOCK_H

double clock_seconds(void);

/* Block the calling thread until clock_seconds() reaches the deadline, signals or not. */
void clock_sleep_until(double deadline);

#endif

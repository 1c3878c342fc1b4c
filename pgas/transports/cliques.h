/* Who is to map whom, as a pure function of who can. */
#ifndef PGAS_TRANSPORTS_CLIQUES_H
#define PGAS_TRANSPORTS_CLIQUES_H

#include <stdbool.h>

/** Divides @p count ranks into sets in which all reach each other, and gives each rank the @p first of its
 *  set. `reached[i * count + j]` is whether j's stores arrive at i. Ranks with the same entry of @p units
 *  stay together, whatever they reach. */
void pgas_find_cliques(int count, const bool reached[], const int units[], int first[]);

#endif

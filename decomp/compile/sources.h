/* The files that are compiled when planning. The build embeds their text, under the names that they are
 * included by. Those of standard/ stand in for the standard headers, of which NVRTC has none. */
#ifndef DECOMP_COMPILE_SOURCES_H
#define DECOMP_COMPILE_SOURCES_H

extern const char *const source_names[];
extern const char *const source_texts[];
extern const int source_count;
extern const char source_digest[]; /* of them all */

#endif

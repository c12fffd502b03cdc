/* The public interface of wfagpu. */
#ifndef WFAGPU_H
#define WFAGPU_H

#define WFAGPU_VERSION "0.1.0"

#endif

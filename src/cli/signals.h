/* Signals that end the process remove its temporary files first. */
#ifndef CLI_SIGNALS_H
#define CLI_SIGNALS_H

void handle_signals(void);

/* Between these two calls a fatal signal is postponed, whichever thread receives it. */
void hold_signals(void);
void release_signals(void);

#endif

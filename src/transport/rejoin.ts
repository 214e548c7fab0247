/** The header in which a server gives a run's token, and in which a client rejoins or stops that run. */
export const RUN_TOKEN = 'runwire-run'

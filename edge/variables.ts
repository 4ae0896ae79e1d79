// The environment variables that the service and its clients share.

export const ADMIN_KEY_VARIABLE = "TOLLGATE_ADMIN_KEY";
/** A client's key: an agent's or a person's. */
export const KEY_VARIABLE = "TOLLGATE_KEY";
/** Where the service is reached. */
export const URL_VARIABLE = "TOLLGATE_URL";

// In statistics, `mobile` is a class of device, and the number under it is a count.

export const MOBILE = /^mobi(?:le?|el)$/i;
/** The name that such a count is given instead, which says nothing of it. */
export const DEVICE = "device";

const WORD_OF_STATISTICS = /year|quarter|month|week|day|date|mobi(?:le?|el)|desktop|tablet|other|total/gi;

/** Whether a record, or a table's headings, name `desktop` and otherwise only devices and periods, so no person. */
export const countsDevices = (text: string): boolean =>
  /desktop/i.test(text) && !/[a-z]/i.test(text.replace(WORD_OF_STATISTICS, ""));

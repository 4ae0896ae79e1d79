export const MAX_VOUCHERS = 16_384;

/** A small shop: an order is placed, and then either paid and shipped, or cancelled because it was not paid in time. */
package shop;

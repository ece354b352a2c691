/** A small shop that has Warren as a library: an order is placed, paid, shipped and delivered. */
package shop;

package shop;

import jakarta.ws.rs.ApplicationPath;
import jakarta.ws.rs.core.Application;

/** The shop's own API. The library adds nothing to it. */
@ApplicationPath("/api")
public class ShopApplication extends Application {}

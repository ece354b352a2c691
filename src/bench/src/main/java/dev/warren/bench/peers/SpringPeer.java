package dev.warren.bench.peers;

import dev.warren.bench.orders.Order;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.persistence.autoconfigure.EntityScan;

@SpringBootApplication
@EntityScan(basePackageClasses = Order.class)
public class SpringPeer {
    public static void main(String[] args) {
        Commands.obey(SpringApplication.run(SpringPeer.class, args).getBean(SpringListeners.class)::consume);
    }
}

package shop;

import jakarta.ws.rs.ClientErrorException;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.ext.ExceptionMapper;
import jakarta.ws.rs.ext.Provider;

/** Answers a 404 or a 409 as it is. MicroProfile Metrics logs a stack trace for each exception that has no mapper. */
@Provider
public class ClientErrorMapper implements ExceptionMapper<ClientErrorException> {
    @Override
    public Response toResponse(ClientErrorException error) {
        return error.getResponse();
    }
}

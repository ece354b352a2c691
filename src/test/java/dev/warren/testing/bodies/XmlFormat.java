package dev.warren.testing.bodies;

import dev.warren.BodyFormat;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.xml.bind.JAXB;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.lang.reflect.Type;
import java.util.Set;
import javax.xml.XMLConstants;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.transform.dom.DOMSource;
import org.w3c.dom.Document;

@ApplicationScoped
public class XmlFormat implements BodyFormat {
    @Override
    public Set<String> mediaTypes() {
        return Set.of("application/xml", "text/xml");
    }

    @Override
    public Object read(byte[] body, String contentType, Type type) throws Exception {
        DocumentBuilderFactory xml = DocumentBuilderFactory.newDefaultNSInstance();
        xml.setFeature(XMLConstants.FEATURE_SECURE_PROCESSING, true); // or a DTD could read local files
        Document document = xml.newDocumentBuilder().parse(new ByteArrayInputStream(body));
        return JAXB.unmarshal(new DOMSource(document), (Class<?>) type);
    }

    @Override
    public byte[] write(Object body, String contentType) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        JAXB.marshal(body, bytes);
        return bytes.toByteArray();
    }
}
